export { answerFrom, type Ask, type Question } from './asking/questions.ts';
export { layoutAt, type CodeVersion } from './code/version.ts';
export { readFactsFile } from './facts/facts-file.ts';
export { factsDocumentOf, factsOf } from './facts/sent-facts.ts';
export { assignedEnvironment, type SiteNode } from './node.ts';
export { Site, type GivenFacts, type SiteOptions } from './site.ts';
export { mapTexts, mayMention } from './map-texts.ts';
export type { ExternalTrust } from './vouching.ts';
