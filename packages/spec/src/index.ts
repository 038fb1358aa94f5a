export { SpecDependencies } from './watch/dependencies.ts';
export { nextEdits } from './watch/edits.ts';
export { prepareFixtures } from './project/fixtures.ts';
export { hasSpecs, puppetVersionFor, readProject, SPEC_PATTERN, type Project } from './project/project.ts';
export { runSpecs, type SpecRun } from './rspec/run-specs.ts';
export { compileEverything, refuseEmptyModule, type Trial } from './without-specs/compile-everything.ts';
