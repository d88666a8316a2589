openapi: 3.0.3
info:
  title: Thumbnote service
  version: "1"
  license: {name: MIT}
  description: |
    Thumbs on any app's items, for that app's back end. The app decides who may do what, so
    no kind, item or user is registered beforehand. Ids are case-sensitive, and come back as given.

    Every JSON reply is `{code, data, message}`, with code 0 for success. Messages are in
    English, or in Chinese if `Accept-Language` prefers it. Nothing out of range is clamped.
security: [key: []]
tags:
  - name: thumbs
  - name: events
  - name: admin
  - name: operations

paths:
  /v1/thumb:
    put:
      tags: [thumbs]
      operationId: setThumb
      summary: Give a thumb, or take it back
      description: Safe to repeat; a repeat keeps the first time.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Change"}
      responses:
        "200": {$ref: "#/components/responses/Thumb"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/thumbs:
    put:
      tags: [thumbs]
      operationId: setThumbs
      summary: Make many changes, in their order
      description: If one is invalid, none is made. A thumb past the user's limit is not given, and its hasThumb is false.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [thumbs]
              properties:
                thumbs: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Change"}}
      responses:
        "200": {$ref: "#/components/responses/Thumbs"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/status:
    get:
      tags: [thumbs]
      operationId: getStatuses
      summary: Read some items' counts and latest fans, and one user's thumbs
      description: Counts and hasThumb show every acknowledged change. Fans can be one drain behind.
      parameters:
        - $ref: "#/components/parameters/kind"
        - name: itemIds
          in: query
          required: true
          explode: false
          schema: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/ItemId"}}
        - {name: userId, in: query, description: Without it hasThumb is false., schema: {$ref: "#/components/schemas/UserId"}}
        - {name: fans, in: query, description: How many to name for each item., schema: {type: integer, minimum: 0, maximum: 10, default: 0}}
      responses:
        "200": {$ref: "#/components/responses/Statuses"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/fans:
    get:
      tags: [thumbs]
      operationId: listFans
      summary: List who thumbed an item
      description: Latest first. It can be one drain behind.
      parameters:
        - $ref: "#/components/parameters/kind"
        - {name: itemId, in: query, required: true, schema: {$ref: "#/components/schemas/ItemId"}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Fans"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/favourites:
    get:
      tags: [thumbs]
      operationId: listFavourites
      summary: List a user's thumbs of one kind
      description: Latest first.
      parameters:
        - $ref: "#/components/parameters/kind"
        - {name: userId, in: query, required: true, schema: {$ref: "#/components/schemas/UserId"}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Favourites"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/top:
    get:
      tags: [thumbs]
      operationId: listTop
      summary: List the 1,000 items of a kind with the most thumbs
      description: It can be one drain behind.
      parameters:
        - $ref: "#/components/parameters/kind"
        - {name: days, in: query, description: Count only the thumbs of the last days. Without it all count., schema: {type: integer, minimum: 1, maximum: 365}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Top"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/item/delete:
    post:
      tags: [thumbs]
      operationId: deleteItem
      summary: Remove an item's thumbs
      description: They go within seconds, each with an event. Later thumbs are spared. Safe to repeat.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind, itemId]
              properties:
                kind: {$ref: "#/components/schemas/Kind"}
                itemId: {$ref: "#/components/schemas/ItemId"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/user/delete:
    post:
      tags: [thumbs]
      operationId: deleteUser
      summary: Remove a user's thumbs of every kind
      description: They go within seconds, each with an event. Later thumbs are spared. Safe to repeat.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userId]
              properties:
                userId: {$ref: "#/components/schemas/UserId"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/events:
    get:
      tags: [events]
      operationId: listEvents
      summary: Read the changes after a cursor
      description: In order for each pair. Store nextCursor in one transaction with what you make of the events, and each counts exactly once.
      parameters:
        - {name: cursor, in: query, description: The nextCursor of an earlier reply. Without it the oldest event that is kept comes first., schema: {type: string}}
        - {name: wait, in: query, description: Seconds for which to hold an empty reply., schema: {type: integer, minimum: 0, maximum: 30, default: 0}}
      responses:
        "200": {$ref: "#/components/responses/Events"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "404": {description: Events are turned off., content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/LockTest:
    get:
      tags: [admin]
      operationId: testLock
      summary: Take the job's lock and leave it to expire
      parameters:
        - {name: expTime, in: query, description: In seconds., schema: {type: integer, minimum: 1, maximum: 300, default: 20}}
      responses:
        "200": {$ref: "#/components/responses/Lock"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "409": {$ref: "#/components/responses/Conflict"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/persist:
    post:
      tags: [admin]
      operationId: persist
      summary: Run the persistence job now
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "401": {$ref: "#/components/responses/NoKey"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/status:
    get:
      tags: [admin]
      operationId: getStatus
      summary: Describe the stores, the lock and the job
      responses:
        "200": {$ref: "#/components/responses/Status"}
        "401": {$ref: "#/components/responses/NoKey"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/openapi.yaml:
    get:
      tags: [operations]
      operationId: getDescription
      summary: Download this file
      responses:
        "200":
          description: The description of the API.
          content: {application/yaml: {schema: {type: object}}}
        "401": {$ref: "#/components/responses/NoKey"}

  /healthz:
    get:
      tags: [operations]
      operationId: getHealth
      summary: Tell that the process is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/Done"}

  /readyz:
    get:
      tags: [operations]
      operationId: getReadiness
      summary: Tell whether this instance can serve anything
      security: []
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      tags: [operations]
      operationId: getMetrics
      summary: Read the metrics
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/NoKey"}

components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: The value of THUMBNOTE_SERVICE_KEY.}

  parameters:
    kind: {name: kind, in: query, required: true, schema: {$ref: "#/components/schemas/Kind"}}
    pageSize: {name: pageSize, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    current:
      name: current
      in: query
      description: The page's number. Not together with cursor.
      schema: {type: integer, minimum: 1, maximum: 1000000}
    cursor:
      name: cursor
      in: query
      description: The nextCursor of the page before.
      schema: {type: string}

  responses:
    Done:
      description: Done.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: boolean, enum: [true]}}
    Thumb:
      description: The state after the call.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/CountedResult"}}
    Thumbs:
      description: A result for each change, in order.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/Result"}}}
    Statuses:
      description: A status for each item, in order.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/ItemStatus"}}}
    Fans:
      description: A page of fans.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/FanPage"}}
    Favourites:
      description: A page of favourites.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/FavouritePage"}}
    Top:
      description: A page of items, best first.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/RankedPage"}}
    Events:
      description: The next events, if any.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Events"}}
    Lock:
      description: The lock, as taken.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Lock"}}
    Report:
      description: What the job did.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Report"}}
    Status:
      description: The status.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Status"}}

    BadInput:
      description: Bad input. The message names the field, and nothing has changed.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40000]}}
    NoKey:
      description: The key is missing or wrong.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40100]}}
    NotAllowed:
      description: The request has no key, and came from another site's page.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40101]}}
    Conflict:
      description: The user has 100,000 thumbs of this kind, the cursor is older than the events that are kept or ahead of them, or the lock is held.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40900]}}
    TooLarge:
      description: The body is too large.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [41300]}}
    Unavailable:
      description: A store is down. A change may have taken effect, once.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [50300]}}

  headers:
    RetryAfter: {description: Seconds to wait., required: true, schema: {type: integer, minimum: 1}}
    Stale: {description: "Present if the reply may lack acknowledged changes, because a store is down.", schema: {type: boolean, enum: [true]}}

  schemas:
    Kind: {type: string, pattern: "^[a-z0-9]{1,16}$", example: post}
    ItemId: {type: string, pattern: "^[A-Za-z0-9_-]{1,40}$"}
    UserId: {type: string, minLength: 1, maxLength: 128, description: Any text.}
    Time: {type: string, format: date-time, pattern: '\.\d{6}Z$', description: "In UTC, to the microsecond."}
    Count: {type: integer, format: int64, minimum: 0}
    Success:
      type: object
      required: [code, data, message]
      properties:
        code: {type: integer, enum: [0]}
        data: {}
        message: {type: string}
    Failure:
      type: object
      required: [code, data, message]
      properties:
        code: {type: integer}
        data: {type: object, nullable: true, enum: [null]}
        message: {type: string, minLength: 1}
    Change:
      type: object
      required: [kind, itemId, userId, hasThumb]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        itemId: {$ref: "#/components/schemas/ItemId"}
        userId: {$ref: "#/components/schemas/UserId"}
        hasThumb: {type: boolean}
    Result:
      type: object
      required: [hasThumb, changed]
      properties:
        hasThumb: {type: boolean}
        changed: {type: boolean, description: False if the thumb was so already.}
    CountedResult:
      allOf:
        - $ref: "#/components/schemas/Result"
        - required: [thumbNum]
          properties: {thumbNum: {$ref: "#/components/schemas/Count"}}
    ItemStatus:
      type: object
      required: [itemId, thumbNum, hasThumb, fans]
      properties:
        itemId: {$ref: "#/components/schemas/ItemId"}
        thumbNum: {$ref: "#/components/schemas/Count"}
        hasThumb: {type: boolean}
        fans: {type: array, maxItems: 10, description: Latest first., items: {$ref: "#/components/schemas/UserId"}}
    Fan:
      type: object
      required: [userId, thumbTime]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        thumbTime: {$ref: "#/components/schemas/Time"}
    Favourite:
      type: object
      required: [itemId, thumbTime, thumbNum]
      properties:
        itemId: {$ref: "#/components/schemas/ItemId"}
        thumbTime: {$ref: "#/components/schemas/Time"}
        thumbNum: {$ref: "#/components/schemas/Count"}
    Ranked:
      type: object
      required: [itemId, thumbNum]
      properties:
        itemId: {$ref: "#/components/schemas/ItemId"}
        thumbNum: {type: integer, format: int64, minimum: 1, description: "Its thumbs within days, by which it ranks."}
    Event:
      type: object
      required: [id, kind, itemId, userId, hasThumb, time]
      properties:
        id: {type: string, description: "The same whenever the event is read, and never another's."}
        kind: {$ref: "#/components/schemas/Kind"}
        itemId: {$ref: "#/components/schemas/ItemId"}
        userId: {$ref: "#/components/schemas/UserId"}
        hasThumb: {type: boolean}
        time: {$ref: "#/components/schemas/Time"}
    Events:
      type: object
      required: [events, nextCursor]
      properties:
        events: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Event"}}
        nextCursor: {type: string, minLength: 1}
    Page:
      type: object
      required: [records, total, size, current, pages, nextCursor]
      properties:
        records: {type: array, items: {}}
        total: {$ref: "#/components/schemas/Count"}
        size: {type: integer}
        current: {type: integer}
        pages: {type: integer}
        nextCursor: {type: string, nullable: true, description: Null on the last page.}
    FanPage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/Fan"}}}
    FavouritePage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/Favourite"}}}
    RankedPage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/Ranked"}}}
    Lock:
      type: object
      required: [holder, expiresAt]
      properties:
        holder: {type: string}
        expiresAt: {$ref: "#/components/schemas/Time"}
    Report:
      type: object
      required: [startedAt, finishedAt, drained, repaired]
      properties:
        startedAt: {$ref: "#/components/schemas/Time"}
        finishedAt: {$ref: "#/components/schemas/Time"}
        drained: {$ref: "#/components/schemas/Count"}
        repaired: {$ref: "#/components/schemas/Count"}
    Durability:
      type: object
      description: Which store has a thumb on disk before its reply, and why.
      required: [way, reason, weakSettings]
      properties:
        way: {type: string, enum: [sqlite, redis, mysql]}
        reason: {type: string}
        weakSettings:
          type: array
          description: MySQL's settings with which a crash can lose its last commits, such as sync_binlog=0.
          items: {type: string}
    Status:
      type: object
      required: [mode, stores, durability, backlog, lock, lastRun, nextRun, unknown]
      properties:
        mode: {type: string, enum: [embedded, full]}
        durability: {$ref: "#/components/schemas/Durability"}
        stores:
          type: array
          items:
            type: object
            required: [name, up, problem]
            properties:
              name: {type: string, enum: [SQLite, MySQL, Redis]}
              up: {type: boolean}
              problem: {type: string, description: "Why it is down, or takes no thumbs although it is up. Otherwise empty."}
        unknown:
          type: array
          description: The fields that are null because a store is down.
          items: {type: string, enum: [backlog, lock, lastRun]}
        backlog: {type: integer, format: int64, nullable: true, description: Changes that the SQL tables do not have yet.}
        lock: {type: object, nullable: true, allOf: [{$ref: "#/components/schemas/Lock"}]}
        lastRun: {type: object, nullable: true, allOf: [{$ref: "#/components/schemas/Report"}]}
        nextRun: {$ref: "#/components/schemas/Time"}
