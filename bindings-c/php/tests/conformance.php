<?php

declare(strict_types=1);

// Runs the vectors, from the command line or as a page under php-fpm.

use Waxmark\{ConfigException, Finding, Secret, Signer, VerificationException, Verifier};

$load = fn (string $path) => json_decode(file_get_contents($path), flags: JSON_THROW_ON_ERROR);

// A scheme's description stays an object within the array, so that an empty one is not taken for a list.
$build = function (string $class, object $case) {
    $secrets = array_map(fn ($s) => new Secret($s->value, $s->id ?? null, $s->expires_at ?? null), $case->secrets);
    $options = (array) ($case->options ?? []);
    $named = array_combine(str_replace('max_body_size', 'maxBodySize', array_keys($options)), $options);
    $scheme = is_object($case->scheme) ? ((array) $case->scheme ?: '{}') : $case->scheme;
    return new $class($scheme, $secrets, ...$named);
};

$arguments = fn (object $case) => [
    'body' => base64_decode($case->body_b64),
    'headers' => (array) ($case->headers ?? []),
    ...array_intersect_key((array) $case, array_flip(['now', 'url', 'method', 'id'])),
];

$verify = function (object $case) use ($build, $arguments) {
    $verified = $build(Verifier::class, $case)->verify(...$arguments($case));
    return [
        'secret_id' => $verified->secretId,
        'timestamp' => $verified->timestamp,
        'timestamp_signed' => $verified->timestampSigned,
        'event_id' => $verified->eventId,
        'event_key' => $verified->eventKey,
    ];
};
$sign = fn (object $case) => ['headers' => $build(Signer::class, $case)->sign(...$arguments($case))];
$diagnose = fn (object $case) => ['findings' => array_map(
    fn (Finding $finding) => ['code' => $finding->code, 'proven' => $finding->proven],
    $build(Verifier::class, $case)->diagnose(...$arguments($case)),
)];

$canonical = function (mixed $value) use (&$canonical) {
    if (is_array($value) || is_object($value)) {
        $value = array_map($canonical, (array) $value);
        ksort($value);
    }
    return $value;
};

[$total, $verifyCases, $failures] = [0, 0, 0];
$check = function (Closure $run, object $case) use ($canonical, &$total, &$failures) {
    $expect = (array) $case->expect;
    try {
        $got = ['result' => 'ok', ...$run($case)];
    } catch (VerificationException $error) {
        $got = ['result' => $error->reason, 'skew' => $error->skew];
    } catch (ConfigException $error) {
        $named = str_contains($error->getMessage(), $expect['message'] ?? '');
        $got = ['result' => 'config_error', 'message' => $named ? $expect['message'] ?? null : $error->getMessage()];
    }
    $expect += ['result' => 'ok'];
    $total++;
    if ($canonical(array_intersect_key($got, $expect)) !== $canonical($expect)) {
        $failures++;
        echo "FAIL $case->name: got ", json_encode($got), "\n";
    }
};

$folder = getenv('WAXMARK_VECTORS') ?: __DIR__ . '/../../../tests/vectors';
foreach (['verify-*.json' => $verify, 'sign-*.json' => $sign, 'diagnosis.json' => $diagnose] as $pattern => $run) {
    foreach (glob("$folder/$pattern") as $path) {
        foreach ($load($path) as $case) {
            $check($run, $case);
            $verifyCases += (int) ($run === $verify);
        }
    }
}

foreach (getenv('WAXMARK_EXTRA_VECTORS') ? $load(getenv('WAXMARK_EXTRA_VECTORS')) : [] as $case) {
    [$case->name, $case->secrets, $case->expect] = [$case->scheme, [(object) ['value' => $case->secret]], []];
    unset($case->id);
    $check($verify, $case);
    $body = base64_decode($case->body_b64);
    $case->body_b64 = base64_encode(chr(ord($body) ^ 1) . substr($body, 1));
    $case->expect = ['result' => 'signature_mismatch'];
    $check($verify, $case);
}

echo 'PHP (', PHP_SAPI, "): $total cases, $failures failed\n";
exit($failures > 0 || $verifyCases === 0 ? 1 : 0);
