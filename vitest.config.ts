import { defineConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';

const refuseSkips: Reporter = {
  onTestRunEnd(modules) {
    for (const { fullName } of modules.flatMap(({ children }) => [...children.allTests('skipped')])) {
      console.error(`Skipped, which BUNRAKU_NO_SKIPS forbids: ${fullName}`);
      process.exitCode = 1;
    }
  },
};

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['{packages,apps}/*/test/**/*.test.ts', 'test/*.test.ts'] } },
      { extends: true, test: { name: 'system', include: ['test/*/**/*.test.ts'] } },
    ],
    ...(process.env.BUNRAKU_NO_SKIPS && { reporters: ['default', refuseSkips], allowOnly: false }),
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    // Many tests start real servers and agents; these bounds only end a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
