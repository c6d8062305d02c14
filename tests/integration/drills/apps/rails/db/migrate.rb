# frozen_string_literal: true

require_relative "../config/environment"

ActiveRecord::Schema.define do
  create_table :orders do |table|
    table.string :event_id
    table.integer :attempt
    table.timestamps null: true
  end

  create_table :delayed_jobs do |table|
    table.integer :priority, :attempts, default: 0
    table.text :handler, :last_error
    table.datetime :run_at, :locked_at, :failed_at
    table.string :locked_by, :queue
    table.timestamps
  end
end
