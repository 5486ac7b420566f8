RETURN count(post)
