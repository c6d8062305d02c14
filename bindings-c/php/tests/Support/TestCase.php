<?php

declare(strict_types=1);

namespace Waxmark\Tests\Support;

abstract class TestCase extends \PHPUnit\Framework\TestCase
{
    protected function assertThrows(string $class, string $message, callable $call)
    {
        try {
            $call();
        } catch (\Throwable $error) {
            $this->assertInstanceOf($class, $error, (string) $error);
            $this->assertStringContainsString($message, $error->getMessage());
            return $error;
        }
        $this->fail("no $class was thrown");
    }
}
