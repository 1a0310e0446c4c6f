"""xlsx, xls and ods."""
