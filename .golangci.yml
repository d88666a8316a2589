version: "2"

run:
  # Anchors the paths below to the checkout, whatever folders lie above it.
  relative-path-mode: cfg

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars

  exclusions:
    presets:
      - comments # a comment must say something, so not every export has one
      - std-error-handling # Close, Flush and printing

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # The hexagon: imports point inwards. Tests may import anything.
    depguard:
      rules:
        domain:
          list-mode: strict
          files: ["${base-path}/domain/**", "!$test"]
          allow:
            - $gostd
            - golang.org/x/text
            - github.com/thumbnote/thumbnote/domain

        application:
          list-mode: strict
          files: ["${base-path}/application/**", "!$test"]
          allow:
            - $gostd
            - github.com/thumbnote/thumbnote/application
            - github.com/thumbnote/thumbnote/domain

        leaves:
          files: ["${base-path}/{config,migrations,web}/**", "!$test"]
          deny:
            - pkg: github.com/thumbnote/thumbnote
              desc: config, migrations and web import nothing of the project

        adapters:
          files: ["${base-path}/adapters/**", "!$test"]
          deny:
            - pkg: github.com/thumbnote/thumbnote/cmd
              desc: commands wire adapters, never the reverse
            - pkg: github.com/thumbnote/thumbnote/config
              desc: an adapter takes its own options, which cmd fills from the settings
            - pkg: github.com/thumbnote/thumbnote/test
              desc: the product does not depend on its tests

        fx:
          files: ["$all", "!${base-path}/cmd/**", "!${base-path}/adapters/thumbsfx/**", "!$test"]
          deny:
            - pkg: go.uber.org/fx
              desc: constructors work without fx; only cmd and adapters/thumbsfx wire them

        thumbs-module:
          files:
            - ${base-path}/domain/{thumb,item,fault,paging}/**
            - ${base-path}/application/{thumbs,items,writebehind,batch}/**
            - ${base-path}/adapters/{thumbs,thumbsfx,standalone,httpapi,httpserver,platform}/**
            - "!$test"
          deny:
            - pkg: github.com/thumbnote/thumbnote/domain/note
              desc: &ask-the-host the thumbs module asks its host through ports
            - pkg: github.com/thumbnote/thumbnote/domain/picture
              desc: *ask-the-host
            - pkg: github.com/thumbnote/thumbnote/domain/search
              desc: *ask-the-host
            - pkg: github.com/thumbnote/thumbnote/domain/account
              desc: *ask-the-host
            - pkg: github.com/thumbnote/thumbnote/application/notebook
              desc: *ask-the-host
            - pkg: github.com/thumbnote/thumbnote/adapters/notebook
              desc: *ask-the-host

        stores:
          files: ["${base-path}/adapters/*/{redisstore,gormstore,memory,staging}/**", "!$test"]
          deny:
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs/redisstore
              desc: &stores-apart stores meet only through the core's ports
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs/gormstore
              desc: *stores-apart
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs/memory
              desc: *stores-apart
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs/staging
              desc: *stores-apart
            - pkg: github.com/thumbnote/thumbnote/adapters/notebook/gormstore
              desc: *stores-apart

        notebook:
          files: ["${base-path}/adapters/notebook/**", "!$test"]
          deny:
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs
              desc: the notebook uses the module through application/thumbs

        platform:
          files: ["${base-path}/adapters/platform/**", "!$test"]
          deny:
            - pkg: github.com/thumbnote/thumbnote/adapters/thumbs
              desc: both parts share the platform, which imports neither part's adapters

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/thumbnote/thumbnote

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
