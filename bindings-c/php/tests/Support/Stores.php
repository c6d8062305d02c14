<?php

declare(strict_types=1);

namespace Waxmark\Tests\Support;

use Waxmark\Stores\{PdoStore, RedisStore};

/** Connections to the real stores. */
final class Stores
{
    public static function connect(string $kind, string $sqliteFile = ':memory:')
    {
        if ($kind === 'sqlite') {
            return new \PDO("sqlite:$sqliteFile");
        }
        $url = parse_url(getenv('WAXMARK_TEST_' . strtoupper($kind) . '_URL'));
        if ($kind === 'postgres') {
            return new \PDO("pgsql:host=$url[host];port=$url[port];dbname=postgres", $url['user']);
        }
        $redis = new \Redis();
        $redis->connect($url['host'], $url['port']);
        return $redis;
    }

    public static function on(\PDO|\Redis $client)
    {
        return $client instanceof \PDO ? new PdoStore($client) : new RedisStore($client);
    }
}
