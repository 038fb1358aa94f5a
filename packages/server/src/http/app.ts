import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { OFFERS_HEADER, ORDERS_PATH, type Offer } from '@bunraku/catalog';
import type { Trust } from '@bunraku/pki/ca';
import { DiagnosticError, messageOf, newestVersion, summarizeDiagnostic } from '@bunraku/values';
import express, { type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import type { AccessRules } from '../access/access-rules.ts';
import type { Telemetry } from '../telemetry.ts';
import { identifyCaller, type Caller } from './caller.ts';
import { badRequest, HttpError, isStoreFailure } from './http-error.ts';
import { Parameters } from './parameters.ts';
import { park } from './parking.ts';
import { mayCall, type Access, type Call, type Guard, type Reply, type Route } from './route.ts';

const MIN_COMPRESSED_LENGTH = 1024;
const NO_BODY = Buffer.alloc(0);

export interface AppOptions {
  readonly routes: readonly Route[];
  /** Answers everything under /console, and applies its own rule, since it also takes login links. */
  readonly console: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** Those of `auth.conf`, if the site has one. */
  readonly rules: AccessRules | undefined;
  readonly trust: Trust;
  readonly telemetry: Telemetry;
  readonly puppetVersion: string;
  readonly followsNodeVersion: boolean;
  /** What our own agent is told that it may send. */
  readonly offers: readonly Offer[];
}

const callerOf = (response: Response): Caller | undefined => response.locals.caller as Caller | undefined;

/** For a request that this application has authenticated. */
export const isAdministrator = (request: IncomingMessage): boolean =>
  callerOf((request as Request).res!)?.administrator ?? false;

const segments = (value: string | string[] | undefined): string => [value ?? []].flat().join('/');
const queryOf = ({ url }: Request): Parameters => new Parameters(/\?(.*)/s.exec(url)?.[1] ?? '');
const acceptsGzip = (request: Request): boolean => request.acceptsEncodings('gzip') !== false;

const forbidden = ({ originalUrl, method }: Request, reason: string): HttpError =>
  new HttpError(403, `Forbidden request: ${originalUrl.split('?')[0]} (method :${method.toLowerCase()}). ${reason}`);

const NEEDS: Readonly<Record<Exclude<Access, 'anyone'>, string>> = {
  'any-certificate': "a certificate from this server's CA",
  node: 'the certificate of the node that it names',
  'node-or-administrator': "the certificate of the node that it names, or an administrator's",
  administrator: "an administrator's certificate",
};

function observe({ telemetry, puppetVersion, followsNodeVersion, offers }: AppOptions): RequestHandler {
  return (request, response, next) => {
    const startedAt = performance.now();
    const { method, path, socket } = request;
    const address = socket.remoteAddress?.replace(/^::ffff:/, '');
    response.setHeader(
      'X-Puppet-Version',
      newestVersion(puppetVersion, followsNodeVersion && request.get('X-Puppet-Version')),
    );
    if (request.get('User-Agent')?.startsWith('bunraku ')) response.setHeader(OFFERS_HEADER, offers.join());
    response.once('close', () => {
      const ms = Math.round((performance.now() - startedAt) * 10) / 10;
      const status = response.headersSent ? response.statusCode : 499;
      const { route = 'none', error } = response.locals as { route?: string; error?: string };
      telemetry.requests.observe({ method, route, status }, ms / 1000);
      const fields = { method, path, status, ms, caller: callerOf(response)?.name, address, error };
      // Every idle agent comes by every few minutes.
      const isRoutine = status < 300 && route.startsWith(ORDERS_PATH);
      telemetry.log[status === 500 ? 'error' : isRoutine ? 'debug' : 'info'](fields, 'request');
    });
    next();
  };
}

/** Runs for each request, since a connection may outlive its certificate. */
function authenticate({ trust }: AppOptions): RequestHandler {
  const callers = new WeakMap<Socket, Caller | undefined>();
  return (request, response, next) => {
    const { socket } = request;
    if (!callers.has(socket)) callers.set(socket, identifyCaller(socket as TLSSocket, trust.issuer));
    const caller = callers.get(socket);
    response.locals.caller = caller;
    if (caller && (trust.isRevoked(caller.serial) || caller.expiresAt < Date.now())) {
      response.setHeader('Connection', 'close');
      const fate = trust.isRevoked(caller.serial) ? 'been revoked' : 'expired';
      throw forbidden(request, `The certificate of ${caller.name} has ${fate}.`);
    }
    next();
  };
}

/** Throws unless the caller may call the route. */
function admit(
  guard: Guard,
  rules: AccessRules | undefined,
  request: Request,
  response: Response,
  parameters: Parameters,
): void {
  const { access, allowlist } = guard;
  const [caller, name] = [callerOf(response), segments(request.params.name)];
  if (rules?.governs(guard)) {
    // The rules would be shown another name than the route is.
    if (name.includes('/')) throw badRequest('A name cannot hold a slash');
    const { outcome, rule } = rules.decide(guard, decodeURIComponent(request.path), parameters, caller);
    if (outcome === 'admitted') return;
    if (outcome === 'refused') {
      throw forbidden(
        request,
        rule ? `The rule '${rule}' of auth.conf refuses it.` : 'No rule of auth.conf allows it.',
      );
    }
  }
  if (mayCall(access, caller, name) || (caller && allowlist?.names.includes(caller.name))) return;
  const needed = NEEDS[access as keyof typeof NEEDS];
  throw forbidden(request, `It needs ${needed}${allowlist ? `, or one in ${allowlist.setting}` : ''}.`);
}

function authorize(guard: Guard, rules?: AccessRules): RequestHandler {
  return (request, response, next) => {
    response.locals.route = guard.path;
    admit(guard, rules, request, response, queryOf(request));
    next();
  };
}

function toCall(route: Route, rules: AccessRules | undefined, request: Request, response: Response): Call {
  if (request.path.includes('%00')) throw badRequest('The path holds a NUL');
  const [caller, query] = [callerOf(response), queryOf(request)];
  return {
    caller,
    name: segments(request.params.name),
    rest: segments(request.params.rest),
    query,
    headers: request.headers,
    body: (request.body as Buffer | undefined) ?? NO_BODY,
    acceptsGzip: acceptsGzip(request),
    mayRead: rules?.tellsFilesApart
      ? (path, isFolder = false) => rules.mayRead(path, isFolder, query, caller)
      : undefined,
    authorizeWith: (parameters) => admit(route, rules, request, response, parameters),
    isRefusedAt: (other, path) => rules?.decide(other, path, query, caller).outcome === 'refused',
    prefers: (...types) => request.accepts(types) || undefined,
    get signal() {
      const controller = new AbortController();
      const abort = (): void => controller.abort(new HttpError(499, 'The client hung up'));
      if (response.closed) abort();
      else response.once('close', () => response.writableEnded || abort());
      return controller.signal;
    },
  };
}

async function send(request: Request, response: Response, reply: Reply): Promise<void> {
  const { status = 200, type, headers, body, parked } = reply;
  response.statusCode = status;
  if (type) response.setHeader('Content-Type', type);
  for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value);
  if (parked) {
    const socket = await park(response);
    if (socket) parked(socket);
  } else if (body instanceof Readable) {
    await pipeline(body, response);
  } else if (typeof body === 'string' && body.length >= MIN_COMPRESSED_LENGTH && acceptsGzip(request)) {
    response.setHeader('Content-Encoding', 'gzip').end(await promisify(gzip)(body));
  } else {
    response.end(body);
  }
}

function toHttpError(error: unknown, telemetry: Telemetry): HttpError {
  if (error instanceof HttpError) return error;
  if (isStoreFailure(error)) {
    // The reason names the database's address, and some routes are open to anyone.
    telemetry.log.error(messageOf(error));
    return new HttpError(503, "The server cannot use its store; the reason is in the server's log");
  }
  if (error instanceof DiagnosticError) return new HttpError(500, summarizeDiagnostic(error.diagnostic));
  // Express marks what the client got wrong: a path that does not decode, a body that is too long.
  const { status, limit } = error as { status?: number; limit?: number };
  if (status === 413) return new HttpError(status, `The request is larger than the limit of ${limit} bytes`);
  if (status !== undefined && status < 500) return new HttpError(status, messageOf(error));
  telemetry.log.error({ err: error }, 'unexpected error');
  return new HttpError(500, "An unexpected error occurred; it is in the server's log");
}

/** Every request is authenticated, and reaches a handler only through its route's access rule. */
export function createApp(options: AppOptions): express.Express {
  const app = express().disable('x-powered-by').disable('etag').enable('case sensitive routing');
  app.use(observe(options), authenticate(options));
  for (const route of options.routes) {
    const limit = route.maxBodyBytes;
    const readBody = limit === undefined ? [] : [express.raw({ limit, type: () => true })];
    app[route.method](route.path, authorize(route, options.rules), ...readBody, async (request, response) =>
      send(request, response, await route.handle(toCall(route, options.rules, request, response))),
    );
  }
  app.use('/console', authorize({ method: 'get', path: '/console', access: 'anyone' }), options.console);
  app.use(authorize({ method: 'get', path: 'none', access: 'any-certificate' }), ({ method, path }) => {
    throw new HttpError(404, `This server does not support ${method} ${path}`, 'HANDLER_NOT_FOUND');
  });
  app.use((error: unknown, request: Request, response: Response, _next: NextFunction) => {
    if (response.headersSent) {
      response.destroy();
      return;
    }
    const { status, message, body } = toHttpError(error, options.telemetry);
    response.locals.error = message;
    response.status(status);
    // Puppet's CA, and its access rules, answer in bare text.
    if (status === 403 || request.path.startsWith('/puppet-ca/')) response.type('text/plain').end(message);
    else response.type('application/json').end(body);
  });
  return app;
}
