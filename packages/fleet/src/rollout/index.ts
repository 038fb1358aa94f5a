export { previewRollout, type RolloutPreview } from './preview.ts';
export { parseStages, planStages, type StageSize } from './stages.ts';
