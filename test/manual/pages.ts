import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../support/cli.ts';

export const DOCS = fs
  .readdirSync(path.join(PROJECT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

export const readPage = (page: string) => fs.readFileSync(path.join(PROJECT, page), 'utf8');

export const shellBlocks = (page: string) =>
  Array.from(readPage(page).matchAll(/^```sh\n([^]*?)^```$/gm), ([, block]) => block);
