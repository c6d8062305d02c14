# frozen_string_literal: true

require "active_support"
require "active_support/notifications"

module Waxmark
  # Publishes "verification.waxmark" and "outcome.waxmark", each with the Observation's members as its payload.
  class NotificationsObserver
    def initialize(notifications = ActiveSupport::Notifications)
      @notifications = notifications
    end

    def call(event) = @notifications.instrument("#{event.kind}.waxmark", event.to_h)
  end
end
