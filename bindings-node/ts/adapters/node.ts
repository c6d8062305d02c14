import { viewOf } from "../bytes.js";
import { reply } from "../reply.js";
import { Endpoint } from "./endpoint.js";
import { headersOf, judgeWith, readStream } from "./node-stream.js";
import type { AdapterOptions, HeaderObject, NodeStream, Target } from "./types.js";

export interface NodeRequest extends NodeStream {
  headers: HeaderObject;
  method?: string | undefined;
  readonly readableAborted: boolean;
  body?: unknown;
  rawBody?: unknown;
}

export interface NodeResponse {
  statusCode: number;
  readonly headersSent: boolean;
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body?: string): unknown;
}

const FIX =
  "mount this route before express.json() and other body parsers, or have them keep the bytes in req.rawBody";

/**
 * An endpoint for node:http and Express. The handler gets the request and the response after `verified`,
 * and may send its own reply. An error goes to Express's `next`, or else is logged and answered with 500.
 */
export function nodeHandler<Req extends NodeRequest = NodeRequest, Res extends NodeResponse = NodeResponse>(
  target: Target<[Req, Res]>,
  options: AdapterOptions<[Req, Res]> = {},
): (request: Req, response: Res, next?: (error: unknown) => void) => Promise<void> {
  const endpoint = new Endpoint(target, options);
  return async (request, response, next) => {
    const { headers, method, rawBody } = request;
    let result = reply("handler_failed", 500);
    try {
      const kept = typeof rawBody === "string" ? rawBody : (viewOf(rawBody) ?? viewOf(request.body));
      const body = kept ?? (await readStream(endpoint, request, headers["content-length"], FIX));
      result = await endpoint.receive({ body, headers, method }, [request, response], judgeWith(response));
    } catch (error) {
      // Express takes a falsy error for success.
      if (next) return next(error || new Error("the webhook handler failed"));
      // Rethrowing would end the process. A client that hangs up is no fault of the server's.
      if (!request.readableAborted) console.error(error);
      if (response.headersSent) response.end();
    }
    if (response.headersSent) return;
    response.writeHead(result.status, headersOf(result));
    response.end(result.body);
  };
}
