import { readBody } from "../read-body.js";
import { Endpoint } from "./endpoint.js";
import { bodyConsumed, headersAsSent, queryOf } from "./incoming.js";
import { sendable } from "./sending.js";
import type { AdapterOptions, Target } from "./types.js";

/** The part of `HttpRequest`, from `@azure/functions` 4, that the adapter uses. */
export interface AzureRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: Headers;
  readonly body: AsyncIterable<unknown> | null;
  readonly bodyUsed: boolean;
}

export interface AzureResponse {
  status?: number;
}

const RESPONSE_MEMBERS = ["status", "headers", "body", "jsonBody", "cookies", "enableContentNegotiation"];

/** An Azure Functions handler. Yours may return what any such function does, such as `{ status: 500 }`. */
export function azureHandler<Request extends AzureRequest = AzureRequest, Context = unknown>(
  target: Target<[Request, Context]>,
  options: AdapterOptions<[Request, Context]> = {},
): (request: Request, context: Context) => Promise<AzureResponse> {
  const endpoint = new Endpoint(target, options);
  return async (request, context) => {
    const reply = await endpoint.receive({
      request,
      read(limit) {
        const { body, bodyUsed } = request;
        if (bodyUsed) throw bodyConsumed("let the hook that reads it use request.clone()");
        return body === null ? "" : readBody(() => body, limit);
      },
      headers: headersAsSent(request.headers),
      declaredSize: request.headers.get("content-length"),
      method: request.method,
      query: queryOf(request.url),
      context: [request, context],
      statusOf: (answer) => (isResponse(answer) ? Number(answer.status ?? 200) : undefined),
    });
    if (isResponse(reply.answer)) return reply.answer;
    const { status, headers, body } = await sendable(reply);
    return { status, headers, body };
  };
}

/** A row, or an HTTP client's response, may have a `status` too, but has other members or no own ones. */
function isResponse(answer: unknown): answer is AzureResponse {
  const members = Object.keys(Object(answer));
  const { status = 200 } = Object(answer);
  if (members.length === 0 || !(status >= 200 && status <= 599)) return false;
  // Azure passes over members that it does not know, so they must not hide a server error.
  return (
    (status >= 500 && members.includes("status")) || members.every((name) => RESPONSE_MEMBERS.includes(name))
  );
}
