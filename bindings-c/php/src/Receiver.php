<?php

declare(strict_types=1);

namespace Waxmark;

use Closure;
use DateTimeInterface;
use Generator;
use SensitiveParameter;
use Throwable;
use UnexpectedValueException;

/** Verifies a delivery, claims its event, calls the handler, then completes or releases the claim. */
final class Receiver
{
    private const WEEK = 7 * 86400;
    /** A century. It keeps every expiry within what a store can hold. */
    private const LONGEST = 36525 * 86400;

    public readonly ?Closure $handler;
    public readonly ?float $retention;
    private readonly ?Closure $key;

    /**
     * @param ?callable(Verified): mixed $handler null for a middleware, whose handler is the rest of the app
     * @param string $namespace one for each endpoint or tenant
     * @param float $lease the seconds after which a dead worker's claim lapses
     * @param float|Retention|null $retention the seconds for which an event is remembered; null is for good
     * @param ?callable(Verified): (string|int|null) $key names the event, in place of its id
     */
    public function __construct(
        public readonly Verifier $verifier,
        ?callable $handler,
        private readonly Store $store,
        public readonly string $namespace,
        public readonly float $lease = 60,
        float|Retention|null $retention = Retention::ByScheme,
        ?callable $key = null,
    ) {
        if ($retention === Retention::ByScheme) {
            $retention = $verifier->signsTimestamp ? self::WEEK : null;
        }
        if (trim($namespace) === '' || !preg_match('/\A[^\0]*\z/u', $namespace)) {
            throw new ConfigException('namespace must be UTF-8 text that names this endpoint, such as "orders"');
        }
        foreach (['lease' => $lease, 'retention' => $retention] as $name => $seconds) {
            if ($seconds !== null && !($seconds > 0 && $seconds <= self::LONGEST)) {
                throw new ConfigException("$name must be a positive number of seconds, of at most a century");
            }
        }
        $this->handler = $handler === null ? null : $handler(...);
        $this->retention = $retention;
        $this->key = $key === null ? null : $key(...);
    }

    /**
     * An exception from the handler comes out of this call, once the claim is released.
     *
     * @param string $body declared mixed so that the verifier can name the fix for a parsed one
     * @param ?callable(Verified): mixed $handler replaces the receiver's own for this call
     */
    public function receive(
        #[SensitiveParameter] mixed $body,
        #[SensitiveParameter] iterable $headers,
        int|float|DateTimeInterface|null $now = null,
        #[SensitiveParameter] ?string $url = null,
        ?string $method = null,
        #[SensitiveParameter] ?callable $handler = null,
    ): Reply {
        $handler ??= $this->handler ?? throw new ConfigException('the receiver has no handler: pass one');
        try {
            $verified = $this->verifier->verify($body, $headers, $now, $url, $method);
        } catch (VerificationException $error) {
            return $this->reject($error);
        }

        [$key, $token] = [$this->recordKey($verified), bin2hex(random_bytes(16))];
        try {
            $refusal = match ($this->store->claim($key, $token, $this->lease)) {
                'claimed' => null,
                'done' => new Reply('duplicate', 200),
                'in_progress' => new Reply('in_progress', 409, headers: ['Retry-After' => $this->retryAfter()]),
                default => throw new UnexpectedValueException('claim must give claimed, in_progress or done'),
            };
        } catch (Throwable $error) {
            $refusal = new Reply('store_unavailable', 503, $error);
        }
        return $this->report($refusal ?? $this->run($handler, $verified, $key, $token));
    }

    /** The reply for a body that is too large to read, or null if it is not. */
    public function refuseSize(int $size): ?Reply
    {
        try {
            $this->verifier->checkBodySize($size);
            return null;
        } catch (VerificationException $error) {
            return $this->reject($error);
        }
    }

    private function reject(VerificationException $error): Reply
    {
        return $this->report(new Reply('rejected', $error->reason === 'body_too_large' ? 413 : 401, $error));
    }

    private function retryAfter(): string
    {
        return (string) (int) ceil($this->lease);
    }

    private function recordKey(Verified $verified): string
    {
        $id = $this->key?->__invoke($verified) ?? '';
        if (!is_string($id) && !is_int($id)) {
            throw new ConfigException('key must give a string, an integer or null, not ' . get_debug_type($id));
        }
        return "waxmark:v1:$this->namespace:" . ($id === '' ? $verified->eventKey : eventKey((string) $id));
    }

    private function run(#[SensitiveParameter] callable $handler, Verified $verified, string $key, string $token): Reply
    {
        $release = fn () => $this->store->release($key, $token);
        try {
            $answer = $handler($verified);
            $status = self::statusOf($answer);
        } catch (Throwable $error) {
            $this->attempt($release, 'release_failed');
            $this->observe('handler_failed', $error);
            throw $error;
        }
        if ($status > 299) {
            return new Reply('handler_failed', $status, $this->attempt($release, 'release_failed'), $answer);
        }
        $complete = fn () => $this->store->complete($key, $token, $this->retention);
        return new Reply('processed', 200, $this->attempt($complete, 'complete_failed'), $answer);
    }

    /** An answer that is neither an HTTP status nor a response is a success. */
    private static function statusOf(#[SensitiveParameter] mixed $answer): int
    {
        if ($answer instanceof Throwable) {
            throw $answer;
        }
        if ($answer instanceof Generator || (is_object($answer) && method_exists($answer, 'then'))) {
            throw new ConfigException('the handler gave a generator or a promise: finish its work before it returns');
        }
        $status = is_object($answer) && method_exists($answer, 'getStatusCode') ? $answer->getStatusCode() : $answer;
        return is_int($status) && $status >= 200 && $status <= 599 ? $status : 200;
    }

    /** By now the handler has decided the reply, so the store's failure is only reported. */
    private function attempt(Closure $storeCall, string $failureCode): ?Throwable
    {
        try {
            $storeCall();
            return null;
        } catch (Throwable $error) {
            $this->observe($failureCode, $error);
            return $error;
        }
    }

    private function report(Reply $reply): Reply
    {
        $this->observe($reply->outcome, $reply->error);
        return $reply;
    }

    private function observe(string $code, ?Throwable $error): void
    {
        try {
            $this->verifier->observer?->__invoke(
                new Observation('outcome', $this->verifier->scheme, $code, namespace: $this->namespace, error: $error),
            );
        } catch (Throwable) {
            // An observer's failure never changes a reply.
        }
    }
}
