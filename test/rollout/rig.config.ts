import { defineConfig } from 'vitest/config';

/** For `npm run test:rollout`, which is too slow to be part of `npm run test:system`. */
export default defineConfig({
  test: { include: ['test/rollout/*.rig.ts'], testTimeout: 1_800_000, hookTimeout: 120_000 },
});
