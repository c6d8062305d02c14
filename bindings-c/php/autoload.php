<?php

// Loads the classes under src/ without Composer. The extension itself is loaded by php.ini.

declare(strict_types=1);

if (!extension_loaded('waxmark')) {
    throw new LogicException('the waxmark extension is not loaded: add extension=waxmark to php.ini');
}

spl_autoload_register(static function (string $class): void {
    $file = __DIR__ . '/src/' . strtr(substr($class, strlen('Waxmark\\')), '\\', '/') . '.php';
    if (str_starts_with($class, 'Waxmark\\') && is_file($file)) {
        require $file;
    }
});
