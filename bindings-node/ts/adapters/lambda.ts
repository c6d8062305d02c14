import { fromBase64 } from "../bytes.js";
import { bodyConsumed, Endpoint } from "./endpoint.js";
import type { AdapterOptions, HeaderObject, Target } from "./types.js";

/** An event from a function URL, API Gateway (either payload format) or a load balancer. */
export interface LambdaEvent {
  body?: unknown;
  rawBody?: unknown;
  isBase64Encoded?: boolean | undefined;
  headers?: HeaderObject | null | undefined;
  multiValueHeaders?: HeaderObject | null | undefined;
  httpMethod?: string | undefined;
  requestContext?: object | undefined;
}

export interface LambdaResult {
  statusCode: number;
  headers?: Record<string, string>;
  multiValueHeaders?: Record<string, string[]>;
  body: string;
}

/**
 * An AWS Lambda handler. Yours gets the event and the context after `verified`. An object with a
 * `statusCode` that it returns is the function's result.
 */
export function lambdaHandler<Event extends LambdaEvent = LambdaEvent, Context = unknown>(
  target: Target<[Event, Context]>,
  options: AdapterOptions<[Event, Context]> = {},
): (event: Event, context: Context) => Promise<LambdaResult> {
  const endpoint = new Endpoint(target, options);
  return async (event, context) => {
    const text = event.rawBody ?? event.body ?? "";
    if (typeof text !== "string") {
      throw bodyConsumed("use a proxy integration, and take the JSON body parser off this function");
    }
    const body = event.isBase64Encoded ? fromBase64(text) : text;
    const hasRepeats = Object.keys(event.multiValueHeaders ?? {}).length > 0;
    const headers = (hasRepeats ? event.multiValueHeaders : event.headers) ?? {};
    const method = event.httpMethod ?? Object(event.requestContext).http?.method;
    const reply = await endpoint.receive({ body, headers, method }, [event, context]);
    if ("statusCode" in Object(reply.answer)) return reply.answer as LambdaResult;

    const result = { statusCode: reply.status, body: reply.body };
    // A load balancer that sends only multi-value headers also reads only those.
    if (!hasRepeats || event.headers) return { ...result, headers: reply.headers };
    const lists = Object.entries(reply.headers).map(([name, value]) => [name, [value]]);
    return { ...result, multiValueHeaders: Object.fromEntries(lists) };
  };
}
