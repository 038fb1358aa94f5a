/** The library reads the polyfill as it loads, and the bundler keeps the two in order only if each is awaited. */
export async function loadX509(): Promise<typeof import('./x509.ts')> {
  await import('reflect-metadata');
  return import('./x509.ts');
}
