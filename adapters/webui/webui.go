// Package webui renders the pages.
package webui

import "github.com/gin-gonic/gin"

// Mount adds the pages to the router.
func Mount(*gin.Engine) {}
