export { createConsole, type ConsoleOptions } from './console.ts';
export type { Inspector } from './page.ts';
export { createLoginPath, LOGIN_LINK_SECONDS } from './session.ts';
