<?php

declare(strict_types=1);

namespace Waxmark\Tests;

use Monolog\Handler\TestHandler;
use Monolog\Logger;
use Waxmark\Observers\LogObserver;
use Waxmark\Tests\Support\{Sender, TestCase};
use Waxmark\{ConfigException, Secret, Verifier};

final class ObserverTest extends TestCase
{
    private array $codes = [];

    private function note($event)
    {
        $this->codes[] = $event->code;
        throw new \RuntimeException('the observer is broken');
    }

    public function testItsFailureChangesNothing()
    {
        $verifier = new Verifier('timestamped', Sender::SECRET, observer: [$this, 'note']);
        $receiver = Sender::receiver(fn () => null, maxBodySize: 99, observer: $verifier->observer);
        $this->assertSame(200, $receiver->receive(Sender::BODY, Sender::headers())->status);
        $this->assertSame(401, $receiver->receive('forged', Sender::headers())->status);
        $this->assertNull($receiver->refuseSize(99));
        $this->assertSame(413, $receiver->refuseSize(100)->status);
        $codes = ['ok', 'processed', 'signature_mismatch', 'rejected', 'body_too_large', 'rejected'];
        $this->assertSame($codes, $this->codes);
    }

    public function testSeveralSecretsNeedIds()
    {
        $build = fn () => new Verifier('github', ['a', 'b'], observer: 'is_object');
        $this->assertThrows(ConfigException::class, 'give each an id', $build);
    }

    public function testTheLogObserverWritesOneLineForEachEvent()
    {
        require_once 'Monolog/autoload.php';
        $observer = new LogObserver(new Logger('test', [$log = new TestHandler()]));
        $verifier = new Verifier('timestamped', new Secret(Sender::SECRET, "june\ncode=x"), observer: $observer);
        $verifier->verify(Sender::BODY, Sender::headers(now: 9), now: 9);
        $receiver = Sender::receiver(fn () => throw new \Error('failed'), observer: $observer);
        $receiver->receive('forged', Sender::headers());
        $deliver = fn () => $receiver->receive('', Sender::headers('', 9), 9);
        $error = $this->assertThrows(\Error::class, 'failed', $deliver);

        $this->assertSame([
            'INFO waxmark verification scheme=timestamped code=ok secret_id=june%0Acode%3Dx skew=0',
            'WARNING waxmark verification scheme=timestamped code=signature_mismatch',
            'WARNING waxmark outcome scheme=timestamped code=rejected namespace=orders',
            'INFO waxmark verification scheme=timestamped code=ok secret_id=0 skew=0',
            'ERROR waxmark outcome scheme=timestamped code=handler_failed namespace=orders',
        ], array_map(fn ($record) => "$record[level_name] $record[message]", $log->getRecords()));
        $this->assertSame([$error], array_column(array_column($log->getRecords(), 'context'), 'exception'));
    }
}
