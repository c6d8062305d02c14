<?php

declare(strict_types=1);

// A receiver on SQLite. From the folder that the PHP package was built in:
// php -d extension=$PWD/modules/waxmark.so -d include_path=$PWD -S 127.0.0.1:8000 path/to/index.php

use Waxmark\Adapters\Globals;
use Waxmark\Stores\PdoStore;
use Waxmark\{Observation, Receiver, Secret, Verified, Verifier};

require 'autoload.php';

// A displayed error goes out with status 200, and the sender would never retry.
ini_set('display_errors', '0');

if ($_SERVER['REQUEST_METHOD'] !== 'POST' || parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH) !== '/webhooks') {
    http_response_code(404);
    exit;
}

// PHP starts each request afresh, so a rotation needs nothing more than a new file.
$secrets = array_map(
    fn (array $secret): Secret => new Secret($secret['value'], $secret['id'], $secret['expires_at'] ?? null),
    json_decode(file_get_contents(getenv('WAXMARK_SECRETS_FILE')), true, flags: JSON_THROW_ON_ERROR),
);

$log = function (Observation $event): void {
    error_log("$event->kind $event->code" . ($event->secretId === null ? '' : " secret_id=$event->secretId"));
};
$handle = function (Verified $verified): void {
    error_log('handling ' . json_encode($verified->eventId));
};

$verifier = new Verifier(getenv('WAXMARK_SCHEME') ?: 'timestamped', $secrets, observer: $log);
$store = new PdoStore(fn (): PDO => new PDO('sqlite:' . (getenv('WAXMARK_DB') ?: 'webhooks.db')));
(new Globals(new Receiver($verifier, $handle, $store, namespace: 'orders')))->serve();
