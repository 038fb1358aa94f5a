export { createClassifier, type Classifier, type ClassifierOptions } from './classifier.ts';
export { parseClassification } from './document.ts';
export { canonicalClassification, toEncYaml } from './read-document.ts';
