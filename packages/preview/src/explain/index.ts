export { placeShortener, type Shortener } from '../short-places.ts';
export { explainNode } from './explain-node.ts';
export type { ChainStep, Explanation, Neighbour, Parameter } from './explanation.ts';
