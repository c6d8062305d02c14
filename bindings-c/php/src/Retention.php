<?php

declare(strict_types=1);

namespace Waxmark;

/** A receiver's default retention, which cannot be null because null means for good. */
enum Retention
{
    /** Seven days if the scheme signs its timestamp. Else for good, since only the record stops a replay. */
    case ByScheme;
}
