// Stripe's receiver for Azure Functions' v4 programming model, on a PostgreSQL table `orders (payment)`.
//   npm install dist/waxmark-[0-9]*.tgz @azure/functions pg @types/pg
// Give the app the settings DATABASE_URL and STRIPE_SECRET. The endpoint is /api/webhooks/stripe.

import { app } from "@azure/functions";
import pg from "pg";
import { azureHandler, Receiver, SqlStore, secretsFromEnv, Verifier } from "waxmark";

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });

const receiver = new Receiver(
  new Verifier("stripe", secretsFromEnv("STRIPE_SECRET")),
  {
    "payment_intent.succeeded": async (event) => {
      await event.transaction.query("INSERT INTO orders VALUES ($1)", [event.json().data.object.id]);
    },
  },
  { store: new SqlStore(pool, { transactional: true }), namespace: "stripe" },
);

app.http("stripe", {
  route: "webhooks/stripe",
  // Some providers' handshakes are a GET.
  methods: ["GET", "POST"],
  // The signature proves who sent the request, so the URL needs no function key.
  authLevel: "anonymous",
  handler: azureHandler(receiver),
});

// Runs failed events again, each minute.
app.timer("drain", {
  schedule: "0 * * * * *",
  async handler() {
    await receiver.inbox.drain();
  },
});
