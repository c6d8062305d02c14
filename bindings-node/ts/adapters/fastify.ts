import { Endpoint } from "./endpoint.js";
import { headersOf, judgeWith, readStream } from "./node-stream.js";
import type { AdapterOptions, HeaderObject, NodeStream, Target } from "./types.js";

export interface FastifyRequestLike {
  headers: HeaderObject;
  method: string;
  body: unknown;
}

export interface FastifyReplyLike {
  statusCode: number;
  readonly sent: boolean;
  code(status: number): unknown;
  headers(headers: Record<string, string>): unknown;
  send(body: string): unknown;
}

interface Scope<Req, Rep> {
  removeAllContentTypeParsers(): void;
  addContentTypeParser(type: string, parse: (request: Req, stream: NodeStream) => Promise<unknown>): void;
  post(path: string, route: (request: Req, reply: Rep) => Promise<unknown>): void;
}

const FIX = "keep hooks that read request.raw off this route";

/**
 * A plugin with one POST route: `app.register(fastifyPlugin(receiver), { prefix: "/webhooks" })`. Other
 * routes keep their parsers. The handler gets the request and the reply after `verified`.
 */
export function fastifyPlugin<
  Req extends FastifyRequestLike = FastifyRequestLike,
  Rep extends FastifyReplyLike = FastifyReplyLike,
>(target: Target<[Req, Rep]>, options: AdapterOptions<[Req, Rep]> = {}): (app: object) => Promise<void> {
  const endpoint = new Endpoint(target, options);
  return async (app) => {
    const scope = app as Scope<Req, Rep>;
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", async (_request, stream) => stream);
    scope.post("/", async (request, reply) => {
      const { headers, method } = request;
      const stream = request.body as NodeStream | undefined;
      const body = stream ? await readStream(endpoint, stream, headers["content-length"], FIX) : "";
      const result = await endpoint.receive({ body, headers, method }, [request, reply], judgeWith(reply));
      if (reply.sent) return reply;
      reply.code(result.status);
      reply.headers(headersOf(result));
      return result.body;
    });
  };
}
