<?php

declare(strict_types=1);

// Two deliveries accepted and two refused.

use Waxmark\{Secret, Signer, VerificationException, Verifier};

use function Waxmark\generateSecret;

[$new, $old] = [generateSecret(), generateSecret()];
$secrets = [new Secret($new, id: 'new'), new Secret($old, id: 'old', expiresAt: new DateTime('+1 day'))];
$verifier = new Verifier('timestamped', $secrets);

$body = '{"event_id": "evt_1", "amount": 100}';
$sign = fn (string $secret, int $age = 0) => (new Signer('timestamped', $secret))->sign($body, now: time() - $age);
$deliveries = [
    'genuine' => [$body, $sign($new)],
    'rotation' => [$body, $sign($old)],
    'forged' => [str_replace('100', '900', $body), $sign($new)],
    'stale' => [$body, $sign($new, 3600)],
];

echo "PHP\n";
foreach ($deliveries as $label => $delivery) {
    try {
        $verified = $verifier->verify(...$delivery);
        printf("  %-8s accepted %s with secret %s\n", $label, $verified->eventId, $verified->secretId);
    } catch (VerificationException $error) {
        printf("  %-8s refused, %s: %s\n", $label, $error->reason, $error->getMessage());
    }
}
