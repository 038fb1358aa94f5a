// The entry of `deploy`'s script. It holds the store and little else, so a server's store thread starts from it too.
if (process.argv[2] === 'store-worker') void import('@bunraku/store/worker');
else void import('../main.ts');
