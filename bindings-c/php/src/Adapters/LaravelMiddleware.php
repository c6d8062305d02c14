<?php

declare(strict_types=1);

namespace Waxmark\Adapters;

use Closure;
use Illuminate\Http\Request;
use Illuminate\Http\Response as LaravelResponse;
use Symfony\Component\HttpFoundation\Response;
use Waxmark\Verified;

/** With no handler, the route is the handler, and finds the Verified in the request's attribute `waxmark`. */
final class LaravelMiddleware extends Adapter
{
    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        $input = $request->getContent(true);
        $reply = $this->receive(
            fn (int $size): string => (string) fread($input, $size),
            (int) $request->headers->get('Content-Length'),
            $request->headers->all(),
            // fullUrl() would sort the query.
            $request->getSchemeAndHttpHost() . $request->getRequestUri(),
            $request->getRealMethod(),
            $this->handler ?? function (Verified $verified) use ($request, $next): Response {
                $request->attributes->set('waxmark', $verified);
                return $next($request);
            },
        );
        return $reply->answer instanceof Response
            ? $reply->answer
            : new LaravelResponse($reply->body, $reply->status, $reply->headers);
    }
}
