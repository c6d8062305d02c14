<?php

declare(strict_types=1);

namespace Waxmark\Tests;

use Waxmark\Tests\Support\{NotingStore, Stores, TestCase};
use Waxmark\{Receiver, Secret, Store, Verifier};

/** Runs the scenario file that every language shares. */
final class FlowTest extends TestCase
{
    private static function flows()
    {
        return json_decode(file_get_contents(__DIR__ . '/../../../tests/flows/scenarios.json'), true);
    }

    public static function scenarios()
    {
        foreach (['sqlite', 'postgres', 'redis'] as $kind) {
            foreach (self::flows()['scenarios'] as $scenario) {
                yield "$kind: $scenario[name]" => [$kind, $scenario['steps']];
            }
        }
    }

    /** @dataProvider scenarios */
    public function testScenario(string $kind, array $steps)
    {
        $this->play(Stores::on(Stores::connect($kind)), $steps);
    }

    private function play(Store $store, array $steps)
    {
        foreach ($steps as $step) {
            isset($step['wait']) ? usleep((int) ($step['wait'] * 1e6)) : $this->deliver($store, $step);
        }
    }

    private function deliver(Store $real, array $step)
    {
        [$events, $handled, $reply] = [new \ArrayObject(), new \ArrayObject(), null];
        $store = new NotingStore($real, $step['store_fails']);
        $handler = function ($verified) use ($real, $step, $handled) {
            $handled[] = $verified->eventId;
            $this->play($real, $step['handler']['steps']);
            return match ($step['handler']['then']) {
                'return' => null,
                'raise' => throw new \DomainException(),
                default => $step['handler']['then'],
            };
        };
        try {
            $receiver = self::receiver($step, $handler, $store, $events->append(...));
            $reply = $receiver->receive($step['body'], $step['headers'], self::flows()['now']);
        } catch (\DomainException) {
            $this->assertNull($step['expect']['reply']);
        }

        $expect = $step['expect'];
        $this->assertSame($expect['handler_calls'], (array) $handled);
        $this->assertSame(json_encode($expect['store_calls']), json_encode($store->calls));
        $this->assertMatchesRegularExpression('/^([0-9a-f]{32})?$/', implode($store->tokens));
        $this->assertSame([$expect['reply'] === null, count($expect['events'])], [$reply === null, count($events)]);
        $wanted = [$expect['reply'] ?? [], ...$expect['events']];
        foreach (array_map(null, $wanted, [$reply, ...$events]) as [$want, $got]) {
            foreach ($want as $name => $value) {
                $actual = $got->{$name === 'secret_id' ? 'secretId' : $name};
                $error = $actual === $store->failure ? 'store' : $actual->reason ?? $actual;
                $this->assertSame($value, $name === 'error' ? $error : $actual, $name);
            }
        }
    }

    private static function receiver(array $step, callable $handler, Store $store, callable $observer)
    {
        $secrets = array_map(fn ($secret) => new Secret(...$secret), self::flows()['secrets']);
        $limit = isset($step['verifier']['max_body_size']) ? ['maxBodySize' => $step['verifier']['max_body_size']] : [];
        $verifier = new Verifier($step['verifier']['scheme'], $secrets, ...$limit, observer: $observer);

        $settings = $step['receiver'];
        if ($member = $settings['key_member'] ?? null) {
            $settings['key'] = fn ($verified) => $verified->json()[$member] ?? null;
        }
        unset($settings['key_member']);
        return new Receiver($verifier, $handler, $store, ...$settings);
    }
}
