import { hash } from 'node:crypto';
import type { StoredVersion } from '@bunraku/store';
import type { LockedModule } from '../cache/origins.ts';

/** All that is needed to build a version, with the same files on any machine. It holds no password. */
export interface Recipe {
  readonly url: string;
  readonly branch: string;
  readonly commit: string;
  readonly puppetfile: string;
  readonly modules: readonly LockedModule[];
}

export const recipeOf = ({ recipe }: StoredVersion): Recipe => JSON.parse(recipe) as Recipe;

/** The `code_id` of its catalogs. It starts as the commit does, and differs when a module has moved on. */
export const idOf = (environment: string, recipe: Recipe): string =>
  `${recipe.commit.slice(0, 12)}-${hash('sha256', JSON.stringify([environment, recipe])).slice(0, 12)}`;
