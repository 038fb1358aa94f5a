export * from './certificate.ts';
export * from './der.ts';
export * from './extensions.ts';
export * from './keys.ts';
export * from './oid-mapping.ts';
export * from './ssl-directory.ts';
