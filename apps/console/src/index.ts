export { createConsole, type ConsoleOptions } from './console.ts';
export { createLoginPath, LOGIN_LINK_SECONDS } from './session.ts';
