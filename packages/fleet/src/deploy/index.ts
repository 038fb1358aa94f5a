export type { Built } from './builder.ts';
export { Deployer, type DeploySettings, type Outcome } from './deployer.ts';
export { recipeOf, type Recipe } from './recipe.ts';
export type { ControlSource } from './sources.ts';
