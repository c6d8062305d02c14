import { bodyConsumed, Endpoint } from "./endpoint.js";
import type { AdapterOptions, Target } from "./types.js";

/**
 * An endpoint for Workers, Next.js, Hono, Deno and Bun. The handler gets the request and any further
 * arguments after `verified`. A `Response` that it returns is sent as it is.
 */
export function fetchHandler<Rest extends unknown[] = unknown[]>(
  target: Target<[Request, ...Rest]>,
  options: AdapterOptions<[Request, ...Rest]> = {},
): (request: Request, ...rest: Rest) => Promise<Response> {
  const endpoint = new Endpoint(target, options);
  return async (request, ...rest) => {
    if (typeof request?.headers?.get !== "function") {
      throw new TypeError("fetchHandler takes a Fetch Request: in Hono, pass c.req.raw");
    }
    const { body: stream, headers, method } = request;
    if (request.bodyUsed || stream?.locked) {
      throw bodyConsumed(
        "verify before any middleware reads it, or let that middleware read request.clone()",
      );
    }
    // Cancelling one branch of a cloned request would wait for the other.
    const open = () => (stream as ReadableStream).values({ preventCancel: true });
    const body = stream === null ? "" : await endpoint.read(open, headers.get("content-length"));
    const reply = await endpoint.receive({ body, headers, method }, [request, ...rest]);
    if (isResponse(reply.answer)) return reply.answer;
    return new Response(reply.status === 304 ? null : reply.body, reply);
  };
}

/** Node servers for Fetch frameworks replace the global `Response`, so `instanceof` would miss some. */
function isResponse(answer: unknown): answer is Response {
  return typeof answer === "object" && answer !== null && "bodyUsed" in answer && "status" in answer;
}
