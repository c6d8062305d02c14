<?php

declare(strict_types=1);

namespace Waxmark\Stores;

use Closure;
use Redis;
use RuntimeException;
use Waxmark\Store;

/** Keeps records in Redis. Scripts bypass the client's serializer, so other languages can read them. */
final class RedisStore implements Store
{
    private const CLAIM = "redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) return redis.call('GET', KEYS[1])";
    private const SET = "redis.call('SET', KEYS[1], unpack(ARGV)) return 1";
    private const RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end return 1";

    /** @param Redis|Closure(): Redis $redis a closure connects at the first authentic delivery */
    public function __construct(private Redis|Closure $redis)
    {
    }

    public function claim(string $key, string $token, float $lease): string
    {
        $record = $this->run(self::CLAIM, $key, Record::claimedBy($token), Record::milliseconds($lease));
        return Record::claimResult($record, $token);
    }

    public function complete(string $key, string $token, ?float $retention): void
    {
        $expiry = $retention === null ? [] : ['PX', Record::milliseconds($retention)];
        $this->run(self::SET, $key, Record::DONE, ...$expiry);
    }

    public function release(string $key, string $token): void
    {
        $this->run(self::RELEASE, $key, Record::claimedBy($token));
    }

    private function run(string $script, string|int ...$keyAndArguments): string|int
    {
        if ($this->redis instanceof Closure) {
            $this->redis = ($this->redis)();
        }
        // The client reports some of the server's errors only by returning false.
        $answer = $this->redis->eval($script, $keyAndArguments, 1);
        return $answer === false ? throw new RuntimeException("Redis: {$this->redis->getLastError()}") : $answer;
    }
}
