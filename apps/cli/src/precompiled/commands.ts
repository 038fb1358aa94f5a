// The entry of the script that most commands share, which a server's compiling threads also start from.
if (process.argv[2] === 'compile-worker') void import('@bunraku/site/compile-worker');
else void import('../main.ts');
