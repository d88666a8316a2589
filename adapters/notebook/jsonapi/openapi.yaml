openapi: 3.0.3
info:
  title: Thumbnote
  version: "1"
  license: {name: MIT}
  description: |
    A notebook built around thumbs. A thumb is both a like and a favourite: it raises a
    note's count and puts the note in its user's list.

    Every JSON reply is `{code, data, message}`, with code 0 for success. Messages are in
    English, or in Chinese if `Accept-Language` prefers it. Nothing out of range is clamped.
security: [bearer: [], cookie: []]
tags:
  - name: thumbs
  - name: folders
  - name: notifications
  - name: accounts
  - name: notes
  - name: admin
  - name: operations

paths:
  /api/note/thumb:
    post:
      tags: [thumbs]
      operationId: toggleThumb
      summary: Give a thumb, or take it back
      description: Not safe to repeat. After a 503 or no reply, use the set call.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [noteId]
              properties:
                noteId: {$ref: "#/components/schemas/NoteId"}
      responses:
        "200": {$ref: "#/components/responses/Toggled"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      tags: [thumbs]
      operationId: setThumb
      summary: Set a thumb
      description: Safe to repeat; a repeat keeps the first time. On a missing or hidden note, false succeeds with thumbNum 0.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [noteId, hasThumb]
              properties:
                noteId: {$ref: "#/components/schemas/NoteId"}
                hasThumb: {type: boolean}
                undo:
                  type: string
                  description: |
                    From the reply to a removal, with hasThumb true. It puts that thumb back with its time and folders,
                    or changes nothing if one is active. One of another user or note, or over ten minutes old, gets 400.
      responses:
        "200": {$ref: "#/components/responses/ThumbResult"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/thumb/status:
    get:
      tags: [thumbs]
      operationId: getThumbStatus
      summary: Read notes' counts and the caller's thumbs
      description: In the order asked, without the notes that the caller cannot see.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - name: noteIds
          in: query
          required: true
          explode: false
          schema: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/NoteId"}}
      responses:
        "200": {$ref: "#/components/responses/States"}
        "400": {$ref: "#/components/responses/BadInput"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/thumb/stream:
    get:
      tags: [thumbs]
      operationId: streamThumbs
      summary: Follow notes' counts, the caller's thumbs and their unread count
      description: |
        Server-sent events, whose data is bare JSON without the envelope. A change is sent within a second.
        A notification is made when its thumb is drained, which takes up to a second more.

        | Event | Data | Sent |
        |---|---|---|
        | `state` | `{noteId, hasThumb, thumbNum}` | At once and on change, for each note while the caller can see it |
        | `unread` | A number, up to 100 | At once and on change, if signed in |
        | `stale` | A boolean | When states begin or cease to lack acknowledged changes. Every state follows it. |
        | `signedOut` | `true` | Last, when the sign-in has ended or is not that of `userId` |

        A stream also ends when its instance stops or cannot read the states; connect again. An instance
        holds 10,000 streams, of which 8,000 may be signed out and 100 may be one user's. More get 429.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - name: noteIds
          in: query
          description: Required if signed out.
          explode: false
          schema: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/NoteId"}}
        - name: userId
          in: query
          description: Who the caller expects to be, so that a browser does not connect again as someone else.
          schema: {$ref: "#/components/schemas/UserId"}
      responses:
        "200":
          description: The events.
          headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
          content: {text/event-stream: {schema: {type: string}}}
        "400": {$ref: "#/components/responses/BadInput"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/list/myfavorite:
    get:
      tags: [thumbs]
      operationId: listFavourites
      summary: List the caller's favourites
      parameters:
        - $ref: "#/components/parameters/favouritesQuery"
        - $ref: "#/components/parameters/folderId"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Favourites"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/thumb/export:
    get:
      tags: [thumbs]
      operationId: exportFavourites
      summary: Download the caller's favourites
      parameters:
        - $ref: "#/components/parameters/favouritesQuery"
        - $ref: "#/components/parameters/folderId"
        - $ref: "#/components/parameters/order"
      responses:
        "200":
          description: CSV with the columns noteId, noteTitle and thumbTime.
          headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
          content: {text/csv: {schema: {type: string}}}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/thumb/users:
    get:
      tags: [thumbs]
      operationId: listFans
      summary: List who thumbed a note, latest first
      description: For the note's author alone.
      parameters:
        - {name: noteId, in: query, required: true, schema: {$ref: "#/components/schemas/NoteId"}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Fans"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/thumb/stats:
    get:
      tags: [thumbs]
      operationId: getThumbStats
      summary: Count active thumbs by the UTC day on which they were given
      description: For the note's author alone.
      parameters:
        - {name: noteId, in: query, description: "Without it, all the caller's notes.", schema: {$ref: "#/components/schemas/NoteId"}}
        - {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 365, default: 30}}
      responses:
        "200": {$ref: "#/components/responses/Days"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/list/hot:
    get:
      tags: [thumbs]
      operationId: listHotNotes
      summary: List the top 1,000 public notes
      description: By active thumbs given in the last days. Notes with none are left out.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 365, default: 7}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/HotNotes"}
        "400": {$ref: "#/components/responses/BadInput"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/folder/add:
    post:
      tags: [folders]
      operationId: addFolder
      summary: Make a folder
      description: A user may have 500. Folders are private.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/FolderName"}
      responses:
        "200": {$ref: "#/components/responses/FolderId"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/folder/update:
    post:
      tags: [folders]
      operationId: renameFolder
      summary: Rename a folder
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id, name]
              properties:
                id: {$ref: "#/components/schemas/FolderId"}
                name: {$ref: "#/components/schemas/FolderName"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/folder/delete:
    post:
      tags: [folders]
      operationId: deleteFolder
      summary: Delete a folder
      description: Its favourites stay.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: {$ref: "#/components/schemas/FolderId"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/folder/list:
    get:
      tags: [folders]
      operationId: listFolders
      summary: List the caller's folders by name
      parameters:
        - {name: noteId, in: query, description: Adds holds to each folder., schema: {$ref: "#/components/schemas/NoteId"}}
      responses:
        "200": {$ref: "#/components/responses/Folders"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/folder/note:
    put:
      tags: [folders]
      operationId: fileFavourites
      summary: Put favourites in a folder, or take them out
      description: Safe to repeat. If a note is no favourite, the reply is 404 and nothing changes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [folderId, noteIds, inFolder]
              properties:
                folderId: {$ref: "#/components/schemas/FolderId"}
                noteIds: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/NoteId"}}
                inFolder: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/notification/list:
    get:
      tags: [notifications]
      operationId: listNotifications
      summary: List the caller's notifications, one per note, latest first
      parameters:
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Notifications"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/notification/unread:
    get:
      tags: [notifications]
      operationId: countUnread
      summary: Count the unread notifications
      responses:
        "200": {$ref: "#/components/responses/Unread"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/notification/read:
    post:
      tags: [notifications]
      operationId: markRead
      summary: Mark notifications read
      description: With upTo, only those whose updateTime is no later. Without it, all.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                upTo: {type: string, format: date-time}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/register:
    post:
      tags: [accounts]
      operationId: register
      summary: Make an account
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userAccount, userPassword]
              properties:
                userAccount: {type: string, minLength: 2, maxLength: 64, description: "No spaces, and at least 4 characters, of which a wide one counts as two. Case, width and composition are ignored."}
                userPassword: {$ref: "#/components/schemas/Password"}
                userName: {type: string, maxLength: 64, description: What others see. The account by default.}
      responses:
        "200": {$ref: "#/components/responses/UserId"}
        "400": {$ref: "#/components/responses/BadInput"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/login:
    post:
      tags: [accounts]
      operationId: signIn
      summary: Sign in for 30 days
      description: Also sets the cookie.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userAccount, userPassword]
              properties:
                userAccount: {type: string}
                userPassword: {type: string, format: password}
      responses:
        "200": {$ref: "#/components/responses/SignIn"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/get/login:
    get:
      tags: [accounts]
      operationId: getCaller
      summary: Tell who is signed in
      responses:
        "200": {$ref: "#/components/responses/User"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/logout:
    post:
      tags: [accounts]
      operationId: signOut
      summary: End this sign-in
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/password:
    post:
      tags: [accounts]
      operationId: changePassword
      summary: Change the password, and sign out everywhere else
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userPassword, newPassword]
              properties:
                userPassword: {type: string, format: password}
                newPassword: {$ref: "#/components/schemas/Password"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/user/delete:
    post:
      tags: [accounts]
      operationId: deleteAccount
      summary: Delete the caller with their notes and thumbs
      description: Counts and notifications follow within seconds.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userPassword]
              properties:
                userPassword: {type: string, format: password}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/add:
    post:
      tags: [notes]
      operationId: addNote
      summary: Write a note
      description: It is private unless isPublic is 1.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [noteTitle]
              properties:
                noteTitle: {$ref: "#/components/schemas/Title"}
                noteText: {$ref: "#/components/schemas/Text"}
                isPublic: {$ref: "#/components/schemas/IsPublic"}
      responses:
        "200": {$ref: "#/components/responses/NoteId"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/update:
    post:
      tags: [notes]
      operationId: updateNote
      summary: Edit one of the caller's notes
      description: Fields that are left out stay. If version is given and is no longer the note's, the reply is 409 and nothing changes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: {$ref: "#/components/schemas/NoteId"}
                version: {$ref: "#/components/schemas/Version"}
                noteTitle: {$ref: "#/components/schemas/Title"}
                noteText: {$ref: "#/components/schemas/Text"}
                isPublic: {$ref: "#/components/schemas/IsPublic"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/delete:
    post:
      tags: [notes]
      operationId: deleteNote
      summary: Delete one of the caller's notes
      description: Its fans keep a placeholder.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: {$ref: "#/components/schemas/NoteId"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/get:
    get:
      tags: [notes]
      operationId: getNote
      summary: Read a note with its text
      security: [{}, bearer: [], cookie: []]
      parameters:
        - {name: id, in: query, required: true, schema: {$ref: "#/components/schemas/NoteId"}}
      responses:
        "200": {$ref: "#/components/responses/WholeNote"}
        "400": {$ref: "#/components/responses/BadInput"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/list/page:
    get:
      tags: [notes]
      operationId: listNotes
      summary: List or search the notes that the caller can see, newest first
      description: With q, title matches come first, each record has a snippet, and the total stops at 1,000.
      security: [{}, bearer: [], cookie: []]
      parameters:
        - {name: q, in: query, description: "Words in any order, and phrases in double quotes.", schema: {type: string, maxLength: 200}}
        - {name: tag, in: query, schema: {$ref: "#/components/schemas/Tag"}}
        - {name: userId, in: query, description: Picks one author., schema: {$ref: "#/components/schemas/UserId"}}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/current"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/Notes"}
        "400": {$ref: "#/components/responses/BadInput"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/tags:
    get:
      tags: [notes]
      operationId: listTags
      summary: Count the caller's notes by tag
      responses:
        "200": {$ref: "#/components/responses/Tags"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/import:
    post:
      tags: [notes]
      operationId: importNotes
      summary: Add Markdown files to the caller's notes
      description: It adds no file twice, so after a failure the same call adds the rest.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary, description: "A ZIP, or one file whose name ends in .md."}
      responses:
        "200": {$ref: "#/components/responses/Imported"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/note/export:
    get:
      tags: [notes]
      operationId: exportNotes
      summary: Download the caller's notes and their pictures
      responses:
        "200":
          description: A ZIP, which imports again to the same notes.
          content: {application/zip: {schema: {type: string, format: binary}}}
        "401": {$ref: "#/components/responses/SignedOut"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/picture/add:
    post:
      tags: [notes]
      operationId: addPicture
      summary: Store a picture, upright and without its metadata
      description: Its url serves it to the caller, and to whoever may see a note of the caller's that shows it.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary, description: "PNG, JPEG, GIF or WebP, of at most 10 MB and 51 million pixels."}
      responses:
        "200": {$ref: "#/components/responses/Picture"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/TooFast"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/picture/sweep:
    post:
      tags: [notes]
      operationId: sweepPictures
      summary: Delete at once the caller's pictures that no note shows
      responses:
        "200": {$ref: "#/components/responses/Swept"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/note/hide:
    post:
      tags: [admin]
      operationId: hideNote
      summary: Keep a public note from all but its author, or undo that
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id, hidden]
              properties:
                id: {$ref: "#/components/schemas/NoteId"}
                hidden: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/admin/user/suspend:
    post:
      tags: [admin]
      operationId: suspendUser
      summary: Sign a user out, keep them out and hide their notes, or undo that
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userId, suspended]
              properties:
                userId: {$ref: "#/components/schemas/UserId"}
                suspended: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadInput"}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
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
        "401": {$ref: "#/components/responses/SignedOut"}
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
        "401": {$ref: "#/components/responses/SignedOut"}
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
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/openapi.yaml:
    get:
      tags: [operations]
      operationId: getDescription
      summary: Download this file
      security: []
      responses:
        "200":
          description: The description of the API.
          content: {application/yaml: {schema: {type: object}}}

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
      summary: Read the metrics, as an admin
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        "401": {$ref: "#/components/responses/SignedOut"}
        "403": {$ref: "#/components/responses/NotAllowed"}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    cookie: {type: apiKey, in: cookie, name: thumbnote_token}

  parameters:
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
    favouritesQuery:
      name: q
      in: query
      description: Words as in a search of notes, or a literal substring of the title or the text, in any case.
      schema: {type: string, maxLength: 200}
    folderId:
      name: folderId
      in: query
      description: One of the caller's folders, or none for the favourites that are in no folder.
      schema: {$ref: "#/components/schemas/FolderId"}
    order: {name: order, in: query, description: By the thumb's time., schema: {type: string, enum: [latest, oldest], default: latest}}

  responses:
    Done:
      description: Done.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: boolean, enum: [true]}}
    Toggled:
      description: Whether a thumb is now active.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: boolean}}
    ThumbResult:
      description: The state after the call.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/ThumbResult"}}
    States:
      description: A state for each note.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/State"}}}
    Favourites:
      description: A page of favourites.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/FavouritePage"}}
    Fans:
      description: A page of fans.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/FanPage"}}
    Notes:
      description: A page of notes.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/NotePage"}}
    HotNotes:
      description: A page of the hot list.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/HotNotePage"}}
    Days:
      description: Every day of the range, today's last.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/Day"}}}
    FolderId:
      description: The new folder's id.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/FolderId"}}
    Folders:
      description: The folders.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/Folder"}}}
    Notifications:
      description: A page of notifications.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/NotificationPage"}}
    Unread:
      description: How many are unread. The count stops at 100.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: integer, minimum: 0, maximum: 100}}
    UserId:
      description: The new user's id.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/UserId"}}
    SignIn:
      description: The user, with a bearer token.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/SignIn"}}
    User:
      description: The user.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/User"}}
    NoteId:
      description: The new note's id.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/NoteId"}}
    WholeNote:
      description: The note.
      headers: {Thumbnote-Stale: {$ref: "#/components/headers/Stale"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/WholeNote"}}
    Tags:
      description: The most used first.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {type: array, items: {$ref: "#/components/schemas/TagTotal"}}}
    Imported:
      description: What was done.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Imported"}}
    Picture:
      description: The picture. The same bytes keep their id.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Picture"}}
    Swept:
      description: How many were deleted.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Success"
              - properties: {data: {$ref: "#/components/schemas/Count"}}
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
    SignedOut:
      description: Not signed in, or a wrong password.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40100]}}
    NotAllowed:
      description: Not the author or an admin, registration is closed, the account is suspended, or the request came from another site's page.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40101]}}
    NotFound:
      description: The note, the folder or the user is missing, the note or the folder is someone else's and private, or a note to file is no favourite.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40400]}}
    Conflict:
      description: The note has another version, the account or the folder's name is taken, the lock is held, or the caller has 100,000 favourites or 500 folders.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [40900]}}
    TooLarge:
      description: The body, a picture or an archive is too large, or it would take the caller past their quota.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [41300]}}
    TooFast:
      description: Too fast, or too many at once.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Failure"
              - properties: {code: {enum: [42900]}}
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
    NoteId: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: Case matters.}
    UserId: {type: integer, format: int64, minimum: 1}
    Time: {type: string, format: date-time, pattern: '\.\d{6}Z$', description: "In UTC, to the microsecond."}
    Count: {type: integer, format: int64, minimum: 0}
    Password: {type: string, format: password, minLength: 8, maxLength: 256}
    Title: {type: string, minLength: 1, maxLength: 200, description: One line.}
    Text: {type: string, maxLength: 100000, description: Markdown.}
    Version: {type: integer, format: int64, description: "Grows with every update of a note, by any amount."}
    IsPublic: {type: integer, enum: [0, 1]}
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
    State:
      type: object
      required: [noteId, hasThumb, thumbNum]
      properties:
        noteId: {$ref: "#/components/schemas/NoteId"}
        hasThumb: {type: boolean}
        thumbNum: {$ref: "#/components/schemas/Count"}
    ThumbResult:
      allOf:
        - $ref: "#/components/schemas/State"
        - required: [changed]
          properties:
            changed: {type: boolean, description: False if the thumb was so already.}
            undo: {type: string, description: "After a removal, an opaque token that puts the thumb back."}
    FolderId: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
    FolderName: {type: string, minLength: 1, maxLength: 64, description: "One line. Names that differ only in case, width or spacing are the same."}
    Folder:
      type: object
      required: [id, name, total]
      properties:
        id: {$ref: "#/components/schemas/FolderId"}
        name: {$ref: "#/components/schemas/FolderName"}
        total: {$ref: "#/components/schemas/Count"}
        holds: {type: boolean, description: Whether the note that was asked about is in it.}
    Day:
      type: object
      required: [day, thumbNum]
      properties:
        day: {type: string, format: date}
        thumbNum: {$ref: "#/components/schemas/Count"}
    Note:
      type: object
      required: [id, userId, userName, noteTitle, noteIntroduction, isPublic, createTime, updateTime, thumbNum, hasThumb]
      properties:
        id: {$ref: "#/components/schemas/NoteId"}
        userId: {$ref: "#/components/schemas/UserId"}
        userName: {type: string}
        noteTitle: {$ref: "#/components/schemas/Title"}
        noteIntroduction: {type: string, maxLength: 120, description: The start of the text.}
        isPublic: {$ref: "#/components/schemas/IsPublic"}
        createTime: {$ref: "#/components/schemas/Time"}
        updateTime: {$ref: "#/components/schemas/Time"}
        thumbNum: {$ref: "#/components/schemas/Count"}
        hasThumb: {type: boolean, description: The caller's; false when signed out.}
    WholeNote:
      allOf:
        - $ref: "#/components/schemas/Note"
        - required: [noteText, version, tags, hidden]
          properties:
            noteText: {$ref: "#/components/schemas/Text"}
            version: {$ref: "#/components/schemas/Version"}
            tags: {type: array, items: {$ref: "#/components/schemas/Tag"}}
            hidden: {type: boolean, description: An admin has hidden it. isPublic is then 0.}
    ListedNote:
      allOf:
        - $ref: "#/components/schemas/Note"
        - properties: {snippet: {type: string, description: Plain text around the first match of q.}}
    HotNote:
      allOf:
        - $ref: "#/components/schemas/Note"
        - required: [hotNum]
          properties: {hotNum: {type: integer, format: int64, minimum: 1, description: "Its thumbs within days, by which it ranks."}}
    Tag: {type: string, maxLength: 64, description: "Without its #. Replies have it in lower case."}
    TagTotal:
      type: object
      required: [tag, total]
      properties:
        tag: {$ref: "#/components/schemas/Tag"}
        total: {$ref: "#/components/schemas/Count"}
    Picture:
      type: object
      required: [id, url]
      properties:
        id: {type: string}
        url: {type: string, description: "/picture/ID, for ![](…) in a note."}
    Remark:
      type: object
      required: [file, reason]
      properties:
        file: {type: string}
        reason: {type: string}
    Imported:
      type: object
      required: [added, skipped, warnings]
      properties:
        added: {$ref: "#/components/schemas/Count"}
        skipped: {type: array, items: {$ref: "#/components/schemas/Remark"}}
        warnings: {type: array, items: {$ref: "#/components/schemas/Remark"}, description: "About notes that were added, such as a date that could not be read."}
    Favourite:
      allOf:
        - $ref: "#/components/schemas/Note"
        - required: [thumbTime]
          properties: {thumbTime: {$ref: "#/components/schemas/Time"}}
    Placeholder:
      type: object
      description: A favourite whose note was deleted or made private. Either thumb call removes it.
      additionalProperties: false
      required: [id, unavailable, hasThumb, thumbTime]
      properties:
        id: {$ref: "#/components/schemas/NoteId"}
        unavailable: {type: boolean, enum: [true]}
        hasThumb: {type: boolean, enum: [true]}
        thumbTime: {$ref: "#/components/schemas/Time"}
    Fan:
      type: object
      required: [userId, userName, thumbTime]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        userName: {type: string}
        thumbTime: {$ref: "#/components/schemas/Time"}
    Notification:
      type: object
      description: The active thumbs of others on one note.
      required: [noteId, noteTitle, userNames, userCount, read, updateTime]
      properties:
        noteId: {$ref: "#/components/schemas/NoteId"}
        noteTitle: {$ref: "#/components/schemas/Title"}
        userNames: {type: array, maxItems: 3, items: {type: string}, description: Latest first.}
        userCount: {$ref: "#/components/schemas/Count"}
        read: {type: boolean}
        updateTime: {$ref: "#/components/schemas/Time"}
    User:
      type: object
      required: [id, userAccount, userName, userRole]
      properties:
        id: {$ref: "#/components/schemas/UserId"}
        userAccount: {type: string}
        userName: {type: string}
        userRole: {type: string, enum: [user, admin]}
    SignIn:
      allOf:
        - $ref: "#/components/schemas/User"
        - required: [token]
          properties: {token: {type: string}}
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
    NotePage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/ListedNote"}}}
    HotNotePage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/HotNote"}}}
    FanPage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/Fan"}}}
    NotificationPage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties: {records: {type: array, items: {$ref: "#/components/schemas/Notification"}}}
    FavouritePage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [records]
          properties:
            records:
              type: array
              items: {oneOf: [{$ref: "#/components/schemas/Favourite"}, {$ref: "#/components/schemas/Placeholder"}]}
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
        backlog: {type: integer, format: int64, nullable: true, description: Changes that MySQL does not have yet.}
        lock: {type: object, nullable: true, allOf: [{$ref: "#/components/schemas/Lock"}]}
        lastRun: {type: object, nullable: true, allOf: [{$ref: "#/components/schemas/Report"}]}
        nextRun: {$ref: "#/components/schemas/Time"}
