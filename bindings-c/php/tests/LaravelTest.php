<?php

declare(strict_types=1);

namespace Waxmark\Tests;

use Illuminate\Config\Repository;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Http\Kernel;
use Illuminate\Foundation\Http\Middleware\TrimStrings;
use Illuminate\Http\{Request, Response};
use Waxmark\Adapters\LaravelMiddleware;
use Waxmark\Tests\Support\{Sender, TestCase};
use Waxmark\Verifier;

final class LaravelTest extends TestCase
{
    private Kernel $kernel;

    private function boot(callable $route, $receiver, ...$settings)
    {
        require_once 'Illuminate/autoload.php';
        $app = new Application(__DIR__);
        $app->instance('config', new Repository());
        $app->bootstrapWith([]);

        // As Laravel's own does, this turns an exception into a response before any middleware sees it.
        $errors = $this->createStub(ExceptionHandler::class);
        $errors->method('render')->willReturnCallback(fn ($request, $error) => new Response($error->getMessage(), 500));
        $app->instance(ExceptionHandler::class, $errors);

        $app->instance('webhooks', new LaravelMiddleware($receiver, ...$settings));
        $app['router']->post('/webhooks', $route)->middleware('webhooks');
        $this->kernel = (new Kernel($app, $app['router']))->pushMiddleware(TrimStrings::class);
    }

    private function post(string $body, array $server = [], string $url = Sender::URL)
    {
        $server += ['HTTP_X_WEBHOOK_SIGNATURE' => Sender::signature($body), 'CONTENT_TYPE' => 'application/json'];
        $response = $this->kernel->handle(Request::create($url, 'POST', server: $server, content: $body));
        return [$response->getStatusCode(), $response->getContent()];
    }

    public function testTheRawBytesAreVerifiedAndStayReadable()
    {
        $route = fn (Request $request) => md5($request->attributes->get('waxmark')->body . $request->getContent());
        $this->boot($route, Sender::verifier());
        foreach (Sender::AWKWARD_BODIES as $type => $body) {
            $this->assertSame([200, md5($body . $body)], $this->post($body, ['CONTENT_TYPE' => $type]));
        }
    }

    public function testAnEventIsHandledUntilItSucceeds()
    {
        $calls = 0;
        $this->boot(function () use (&$calls) {
            return ++$calls === 1 ? throw new \RuntimeException('failed') : 'thanks';
        }, Sender::receiver(maxBodySize: 99));
        $this->assertSame([401, 'rejected'], $this->post('{}', ['HTTP_X_WEBHOOK_SIGNATURE' => Sender::signature()]));
        $this->assertSame([413, 'rejected'], $this->post(str_repeat('x', 100)));
        $this->assertSame([500, 'failed'], $this->post(Sender::BODY));
        $this->assertSame([200, 'thanks'], $this->post(Sender::BODY));
        $this->assertSame([200, 'duplicate', 2], [...$this->post(Sender::BODY), $calls]);
    }

    public function testAConsumedBodyIsASetUpError()
    {
        $this->boot(fn () => 'thanks', Sender::verifier());
        $this->assertStringContainsString('read before Waxmark', $this->post('', ['CONTENT_LENGTH' => '9'])[1]);
    }

    public function testThePublicUrlIsASetting()
    {
        $verifier = new Verifier(Sender::URL_SCHEME, Sender::SECRET);
        $delivery = [Sender::BODY, ['HTTP_X_WEBHOOK_SIGNATURE' => Sender::urlSignature()]];
        $this->boot(fn () => 'thanks', $verifier);
        $this->assertSame(200, $this->post(...$delivery)[0]);
        $this->assertSame(401, $this->post(...$delivery, url: 'http://localhost/webhooks')[0]);
        $this->boot(fn () => 'thanks', $verifier, url: Sender::URL);
        $this->assertSame(200, $this->post(...$delivery, url: 'http://localhost/webhooks')[0]);
    }
}
