export {
  parseYaml,
  readYamlDocument,
  type Surprise,
  type TopLevelKey,
  type YamlDocument,
  type YamlOptions,
} from './read.ts';
export { toYaml, type YamlLayout } from './write.ts';
