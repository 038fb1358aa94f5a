// The entry of the commands' precompiled script, which a server's threads also start from.
const [, , name] = process.argv;
if (name === 'compile-worker') void import('@bunraku/site/compile-worker');
else if (name === 'store-worker') void import('@bunraku/store/worker');
else void import('./main.ts');
