const SECRET_NAME =
  /pass(?:word|wd|phrase|$|[_.-])|secret(?!ar)|token(?!i[sz])|credential|priv(?:ate)?[_.-]?(?:key|$)|user_?-?data|(?:^|[_.-])(?:key|pw|psk|salt)$|(?:api|access)[_-]?key/i;

/** `dbpass` and `rootpass` are passwords, so the ordinary words that end alike are listed. */
const ORDINARY_PASS = /(?:by|com|sur|over|under|tres|low|high|multi|(?:proxy|cgi|uwsgi|grpc)_?)pass(?!w|ph)/gi;

/** Whether what has this name is taken for a secret, though nothing marks it as one. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name.replaceAll(ORDINARY_PASS, 'word'));
