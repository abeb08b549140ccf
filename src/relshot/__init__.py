from relshot.documents import Document, Entity, Relation
