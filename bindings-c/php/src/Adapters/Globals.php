<?php

declare(strict_types=1);

namespace Waxmark\Adapters;

use Waxmark\ConfigException;
use Waxmark\Reply;
use Waxmark\Verified;

/** Serves the current request from $_SERVER and php://input, with no framework. */
final class Globals extends Adapter
{
    /** Sends the reply, and returns it. What the handler prints replaces its body. */
    public function serve(): Reply
    {
        $handler = $this->handler ?? throw new ConfigException('there is no handler: pass one');

        // PHP answers 200 after die(), or after an error that it displays, and the event would be lost.
        $finished = false;
        register_shutdown_function(static function () use (&$finished): void {
            $finished || headers_sent() || self::setStatus(500);
        });
        ob_start();

        $input = fopen('php://input', 'rb');
        $reply = $this->receive(
            fn (int $size): string => (string) fread($input, $size),
            (int) ($_SERVER['CONTENT_LENGTH'] ?? 0),
            $_SERVER,
            self::seenUrl(),
            $_SERVER['REQUEST_METHOD'] ?? 'POST',
            function (Verified $verified) use ($handler): mixed {
                $answer = $handler($verified);
                return http_response_code() >= 300 ? http_response_code() : $answer;
            },
        );
        $finished = true;

        self::setStatus($reply->status);
        if (ob_get_length() === 0) {
            foreach ($reply->headers as $name => $value) {
                header("$name: $value");
            }
            echo $reply->body;
        }
        ob_end_flush();
        return $reply;
    }

    /** Only header() overrides a status line that the handler has set. */
    private static function setStatus(int $status): void
    {
        header('Cache-Control: no-store', true, $status);
    }

    private static function seenUrl(): string
    {
        $scheme = in_array($_SERVER['HTTPS'] ?? '', ['', 'off'], true) ? 'http' : 'https';
        return "$scheme://" . ($_SERVER['HTTP_HOST'] ?? '') . ($_SERVER['REQUEST_URI'] ?? '');
    }
}
