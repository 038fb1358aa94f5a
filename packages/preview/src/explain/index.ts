export { placeShortener, type Shortener } from '../short-places.ts';
export { explainResource, type ChainStep, type Explanation, type Neighbour, type Parameter } from './explanation.ts';
