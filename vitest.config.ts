import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    // Many tests start real servers and agents; these bounds only end a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
