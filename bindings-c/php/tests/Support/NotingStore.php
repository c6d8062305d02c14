<?php

declare(strict_types=1);

namespace Waxmark\Tests\Support;

use Waxmark\Store;

/** Notes each call, and fails the one that it is told to. */
final class NotingStore implements Store
{
    public array $calls = [];
    public array $tokens = [];
    public readonly \Exception $failure;

    public function __construct(private Store $store, private ?string $fails)
    {
        $this->failure = new \RuntimeException('the store is down');
    }

    public function claim(string $key, string $token, float $lease): string
    {
        return $this->note('claim', $key, $token, $lease);
    }

    public function complete(string $key, string $token, ?float $retention): void
    {
        $this->note('complete', $key, $token, $retention);
    }

    public function release(string $key, string $token): void
    {
        $this->note('release', $key, $token);
    }

    private function note(string $call, string $key, string $token, ...$rest)
    {
        $this->calls[] = [$call, $key, ...$rest];
        $this->tokens[$token] = $token;
        return $call === $this->fails ? throw $this->failure : $this->store->$call($key, $token, ...$rest);
    }
}
