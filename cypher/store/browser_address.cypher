SHOW SETTINGS YIELD name, value WHERE name = 'server.http.advertised_address' RETURN value
