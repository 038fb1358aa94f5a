packages:
  - packages/*
  - apps/*
onlyBuiltDependencies:
  - esbuild
patchedDependencies:
  js-yaml: patches/js-yaml.patch
